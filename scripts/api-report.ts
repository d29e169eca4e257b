// Prints the public surface, so that any change to it shows in a diff.
import ts from "typescript";
import config from "../tsconfig.json" with { type: "json" };
import { entries } from "./entries.js";

const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, ".");
const program = ts.createProgram(
  entries.map(({ source }) => source),
  options,
);
const checker = program.getTypeChecker();

const byName = (a: ts.Symbol, b: ts.Symbol): number => a.name.localeCompare(b.name, "en");
const spell = (type: ts.Type): string => checker.typeToString(type, undefined, ts.TypeFormatFlags.None);

function isPublic({ declarations = [], name }: ts.Symbol): boolean {
  const isOurs = declarations.every((each) => !each.getSourceFile().fileName.includes("node_modules"));
  return isOurs && !/^(#|__)/.test(name);
}

function linesOf(exported: ts.Symbol): string[] {
  const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  if (!(symbol.flags & ts.SymbolFlags.Type)) return [`${exported.name}: ${spell(checker.getTypeOfSymbol(symbol))}`];
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  if (type.isUnion()) return [`type ${exported.name}`, ...type.types.map((each) => `  | ${spell(each)}`).toSorted()];
  const members = type.getProperties().filter(isPublic).toSorted(byName);
  const mark = (member: ts.Symbol): string => (member.flags & ts.SymbolFlags.Optional ? "?" : "");
  return [
    `type ${exported.name}`,
    ...members.map(
      (each) => `  ${each.name}${mark(each)}: ${spell(checker.getTypeOfSymbol(each)).replace(/ \| undefined$/, "")}`,
    ),
  ];
}

for (const { specifier, source } of entries) {
  const file = program.getSourceFile(source);
  const module = file && checker.getSymbolAtLocation(file);
  const exports = module ? checker.getExportsOfModule(module).toSorted(byName) : [];
  console.log([`# ${specifier}`, ...exports.flatMap(linesOf), ""].join("\n"));
}
