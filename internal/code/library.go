package code

import (
	"cmp"
	"encoding/base64"
	"path"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A builtin is a function of a standard library whose result is followed.
type builtin func(*evaluator, invocation) value

var (
	libraryOnce  sync.Once
	libraryIndex map[string]builtin
)

// library holds them by their paths.
func library() map[string]builtin {
	libraryOnce.Do(func() {
		libraryIndex = map[string]builtin{}
		for _, table := range []map[string]builtin{systemFunctions(), textFunctions(), collectionFunctions()} {
			for paths, known := range table {
				for each := range strings.FieldsSeq(paths) {
					libraryIndex[each] = known
				}
			}
		}
	})
	return libraryIndex
}

func home(at syntax.Span) *Data { return TextAt(at, "${HOME}") }

// workingDir takes a program to be started in the project that it works on.
func workingDir(at syntax.Span) *Data { return TextAt(at, string(fact.Checkout)) }

func constantly(text string) builtin {
	return func(_ *evaluator, given invocation) value { return TextAt(given.Span, text) }
}

func unchanged(_ *evaluator, given invocation) value { return given.first() }

func systemFunctions() map[string]builtin {
	return map[string]builtin{
		"pathlib.Path.home os.homedir os.UserHomeDir":                          constantly("${HOME}"),
		"pathlib.Path.cwd os.getcwd process.cwd Deno.cwd os.Getwd":             constantly(string(fact.Checkout)),
		"os.getuid process.getuid os.Getuid":                                   constantly("${UID}"),
		"os.getgid process.getgid os.Getgid":                                   constantly("${GID}"),
		"tempfile.gettempdir os.tmpdir os.TempDir":                             constantly("/tmp"),
		"tempfile.mkdtemp fs.mkdtempSync fs.mkdtemp fs/promises.mkdtemp":       constantly("/tmp/tmp.XXXXXX"),
		"tempfile.TemporaryDirectory os.MkdirTemp":                             constantly("/tmp/tmp.XXXXXX"),
		"util.promisify url.fileURLToPath Promise.resolve Object.freeze":       unchanged,
		"os.path.abspath os.path.realpath os.path.normpath os.path.expandvars": unchanged,
		"path.normalize fs.realpathSync path/filepath.Abs path/filepath.Clean": unchanged,
		"path/filepath.EvalSymlinks path/filepath.ToSlash os.ExpandEnv":        unchanged,
		"asyncio.run asyncio.wait_for asyncio.create_task":                     unchanged,
		"shutil.which which which.sync Bun.which os/exec.LookPath":             (*evaluator).located,
		"os.path.expanduser":                                                     func(e *evaluator, given invocation) value { return e.expandUser(given.Span, given.first()) },
		"os.getenv os.Getenv os.LookupEnv Deno.env.get":                          (*evaluator).getenv,
		"os.path.join path.join path.posix.join path.resolve path/filepath.Join": (*evaluator).joinPaths,
		"pathlib.Path pathlib.PurePath pathlib.PurePosixPath path.Join":          (*evaluator).joinPaths,
		"os.path.dirname path.dirname path/filepath.Dir": func(e *evaluator, given invocation) value {
			return e.derive(given.Span, func(path []*Data) *Data { return parent(path[0]) }, given.first())
		},
		"__import__ importlib.import_module require": func(e *evaluator, given invocation) value {
			if name, isKnown := e.constant(given.first()); isKnown {
				return e.load(&syntax.Import{Span: given.Span, Module: name})
			}
			return e.record(named(given.Span, "import"+computedPath, ""), nil, given)
		},
		"module.createRequire": func(e *evaluator, given invocation) value { return e.global("require", given.Span) },
		"getattr": func(e *evaluator, given invocation) value {
			return e.orDefault(given.Span, e.index(given.Span, given.first(), given.at(1)), given.at(2))
		},
		"asyncio.to_thread anyio.run": func(e *evaluator, given invocation) value { return e.apply(given.first(), nil, given.rest()) },
		"dataclasses.field pydantic.Field typer.Option typer.Argument": func(e *evaluator, given invocation) value {
			if factory := given.keyword(e, "default_factory"); factory != nil {
				return e.apply(factory, nil, invocationOf(given.Span))
			}
			return cmp.Or(given.keyword(e, "default"), given.first())
		},
	}
}

func collectionFunctions() map[string]builtin {
	viewed := func(part string) builtin {
		return func(e *evaluator, given invocation) value { return e.view(given.Span, given.first(), part) }
	}
	return map[string]builtin{
		"Object.entries enumerate": viewed("entries"),
		"Object.keys":              viewed("keys"),
		"Object.values":            viewed("values"),
		"list tuple set frozenset sorted Array.from Set slices.Clone": func(e *evaluator, given invocation) value {
			return &list{Span: given.Span, items: e.spread(given.Span, given.first())}
		},
		"copy.copy copy.deepcopy structuredClone maps.Clone": func(e *evaluator, given invocation) value { return e.copyOf(given.Span, given.first()) },
		"dict Object.fromEntries Map": func(e *evaluator, given invocation) value {
			made := &object{Span: given.Span}
			e.update(made, given.Span, given)
			return made
		},
		"Object.assign maps.Copy": func(e *evaluator, given invocation) value {
			e.update(given.first(), given.Span, given.rest())
			return given.first()
		},
		"append": func(e *evaluator, given invocation) value {
			return &list{Span: given.Span, items: append(e.spread(given.Span, given.first()), given.rest().arguments.items...)}
		},
		"slices.Concat": func(e *evaluator, given invocation) value {
			return e.listMethod(&list{}, "concat", given)
		},
		"make": func(e *evaluator, given invocation) value {
			if strings.HasPrefix(e.script.text(given.Span), "make([]") {
				return &list{Span: given.Span}
			}
			return &object{Span: given.Span}
		},
		"Boolean bool": func(e *evaluator, given invocation) value {
			return answer(given.Span, e.test(given.first()), given.first())
		},
		"typing.cast": func(_ *evaluator, given invocation) value { return given.rest().first() },
	}
}

// located is the path of a program, which may not be installed.
func (e *evaluator) located(given invocation) value {
	return usually(given.Span, nameOfValue(given.first()), given.first())
}

func (e *evaluator) getenv(given invocation) value {
	return e.orDefault(given.Span, e.index(given.Span, e.member(given.Span, e.global("os", given.Span), "environ"), given.first()), cmp.Or(given.at(1), given.keyword(e, "default")))
}

func (e *evaluator) joinPaths(given invocation) value {
	whole := given.firstOr(workingDir(given.Span))
	for _, part := range given.rest().arguments.items {
		whole = e.joinPath(given.Span, whole, part.value)
	}
	return whole
}

func (e *evaluator) joinPath(at syntax.Span, dir, name value) value {
	return e.concat(at, dir, TextAt(at, "/"), name)
}

func parent(of *Data) *Data {
	text := strings.TrimSuffix(of.Text(), "/")
	if end := strings.LastIndexByte(text, '/'); end > 0 && path.Base(text) != ".." {
		return cutterOf(of).cut(0, end)
	}
	return Concat(of, of.Beside("/.."))
}

func (e *evaluator) expandUser(at syntax.Span, written value) value {
	return e.derive(at, func(path []*Data) *Data {
		if strings.HasPrefix(path[0].Text(), "~") {
			return Concat(home(at), path[0].From(1))
		}
		return path[0]
	}, written)
}

func decoded(e *evaluator, given invocation) value {
	return e.derive(given.Span, func(encoded []*Data) *Data {
		if text, err := base64.StdEncoding.DecodeString(encoded[0].Text()); err == nil && encoded[0].IsKnown() {
			return encoded[0].Beside(string(text))
		}
		return nil
	}, given.first())
}
