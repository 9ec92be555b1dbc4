package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A service runs sandboxes, which have the whole internet unless they are told otherwise.
type service struct {
	title string
	// modules start the names of its calls, and creators end those that make a sandbox.
	modules, creators []string
	// closer is the option that takes the network away, with the value that does so.
	closer, closed string
	// lists are the options that allow only some destinations. The first is the one to recommend.
	lists []string
}

var services = []service{
	{
		// e2b 2.52.0. Its list counts only beside a denial of everything else. The default export of its packages is their Sandbox.
		title: "E2B", modules: []string{"e2b", "@e2b/"},
		creators: []string{"Sandbox", "Sandbox.create", ".betaCreate", "Sandbox.beta_create", "().create", "e2b.create", "code-interpreter.create"},
		closer:   "allowInternetAccess", closed: "false",
	},
	{
		title: "Modal", modules: []string{"modal", "github.com/modal-labs/"}, creators: []string{"Sandbox.create", "Sandbox.create.aio", "sandboxes.create", "Sandboxes.Create", "createSandbox"},
		closer: "blockNetwork", closed: "true", lists: []string{"outboundDomainAllowlist", "outboundCidrAllowlist", "cidrAllowlist"},
	},
	{
		// @daytonaio/sdk 0.230.0.
		title: "Daytona", modules: []string{"daytona", "@daytonaio/", "@daytona/"}, creators: []string{"Daytona().create", "CreateSandboxFromSnapshotParams", "CreateSandboxFromImageParams"},
		closer: "networkBlockAll", closed: "true", lists: []string{"domainAllowList", "networkAllowList"},
	},
	{
		// Its options are fields of the container's class, as of @cloudflare/containers 0.3.7.
		title: "Cloudflare", modules: []string{"@cloudflare/sandbox"}, creators: []string{"getSandbox"},
		closer: "enableInternet", closed: "false", lists: []string{"allowedHosts"},
	},
	{
		// @vercel/sandbox 3.9.1.
		title: "Vercel", modules: []string{"@vercel/sandbox", "vercel.sandbox"}, creators: []string{"Sandbox.create"},
		closer: "networkPolicy", closed: "deny-all", lists: []string{"networkPolicy"},
	},
}

func (r *Reading) hostedSDK(call *code.Call) bool {
	for i, known := range services {
		if !has.AnyPrefix(call.Name, known.modules...) || !has.AnySuffix(call.Name, known.creators...) || call.Method() == "create" && known.title == "E2B" && call.Parent != nil {
			continue
		}
		if forms, _ := call.Forms(); len(forms[0].Arguments) > 0 && len(r.guests) > 0 && forms[0].Arguments[0].Maker() == r.guests[len(r.guests)-1].call {
			// The options were made by an earlier call, which stands for the sandbox.
			call.Parent = r.guests[len(r.guests)-1].call
			return true
		}
		r.guests = append(r.guests, &guest{call: call, service: &services[i]})
		return true
	}
	return false
}

// hostedFunction returns the guest of the call at hand, if that is made in a function which Modal runs.
func (r *Reading) hostedFunction() *guest {
	if r.current == nil {
		return nil
	}
	for caller := range r.current.Callers() {
		for _, decorator := range caller.Registrars {
			if !strings.HasPrefix(decorator.Name, "modal.") || decorator.Method() != "function" {
				continue
			}
			if i := slices.IndexFunc(r.guests, func(each *guest) bool { return each.call == decorator }); i >= 0 {
				return r.guests[i]
			}
			modal := slices.IndexFunc(services, func(each service) bool { return each.title == "Modal" })
			r.guests = append(r.guests, &guest{call: decorator, service: &services[modal]})
			return r.guests[len(r.guests)-1]
		}
	}
	return nil
}

// imports also finds an import of types alone, which the syntax tree leaves out.
func (r *Reading) imports(of service) bool {
	return slices.ContainsFunc(of.modules, func(module string) bool {
		return has.Any(r.Text(), `from "`+module, "from '"+module, "from "+module, "import "+module)
	})
}
