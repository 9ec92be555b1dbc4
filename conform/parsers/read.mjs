// Prints, for each path on stdin, the calls and strings that the TypeScript compiler's parser finds.
// The argument is the folder of the package. From version 7 on it has no parser to import.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const ts = createRequire(import.meta.url)(process.argv[2]);
const { SyntaxKind: Kind } = ts;
const dropped = new Set([Kind.ImportDeclaration, Kind.ExportDeclaration, Kind.InterfaceDeclaration, Kind.TypeAliasDeclaration, Kind.ExternalModuleReference]);

function isDropped(node) {
  return (
    dropped.has(node.kind) ||
    (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) ||
    (ts.isFunctionLike(node) && !node.body) ||
    node.modifiers?.some((modifier) => modifier.kind === Kind.DeclareKeyword || (modifier.kind === Kind.AbstractKeyword && !ts.isClassLike(node)))
  );
}

function isImport({ expression, arguments: given }) {
  return (expression.kind === Kind.ImportKeyword || (ts.isIdentifier(expression) && expression.text === "require")) && given.length === 1 && ts.isStringLiteralLike(given[0]);
}

function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    offsets[i + 1] = offsets[i] + (unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3);
  }
  return offsets;
}

function read(path) {
  const text = readFileSync(path, "utf8");
  const file = ts.createSourceFile(path, text, { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone });
  const offsets = byteOffsets(text);
  const span = (node) => [offsets[node.getStart(file)], offsets[node.end]];
  const found = [];
  const unjudged = [];
  const add = (node, what) => found.push(`${span(node).join(" ")} ${what}`);
  for (const left = [file]; left.length > 0; ) {
    const node = left.pop();
    if (ts.isCallExpression(node) && isImport(node)) {
      continue;
    } else if (ts.isCallOrNewExpression(node) || ts.isTaggedTemplateExpression(node)) {
      add(node, `call ${node.template ? 1 : (node.arguments?.length ?? 0)}`);
    } else if (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node)) {
      const parts = node.head ? [node.head, ...node.templateSpans.map((each) => each.literal)] : [node];
      add(node, `string ${Buffer.from(parts.map((part) => part.text).join("\0")).toString("hex")}`);
    }
    ts.forEachChild(node, (child) => {
      // A member's quoted name is a Name in bulkhead's tree.
      if (ts.isClassLike(node) && child.name && ts.isStringLiteralLike(child.name.expression ?? child.name)) {
        unjudged.push(span(child.name));
      }
      const isMarkup = ts.isStringLiteral(child) && (ts.isJsxAttribute(node) || ts.isModuleDeclaration(node));
      if (!isMarkup && !isDropped(child)) {
        left.push(child);
      }
    });
  }
  return { isAccepted: file.parseDiagnostics.length === 0, found, unjudged };
}

for (const path of readFileSync(0, "utf8").split("\n")) {
  console.log(JSON.stringify(read(path)));
}
