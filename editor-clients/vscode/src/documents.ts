import { activationEvents, contributes } from "../package.json";
import { configuration } from "./settings";

const LANGUAGES = activationEvents.map((event) => event.replace("onLanguage:", ""));

/** The languages with editing defaults of ours. In the rest, only comments are prose. */
const PROSE = Object.keys(contributes.configurationDefaults).flatMap((key) => key.split(/[[\]]/));

/** Other schemes are views of a file (git: diffs, say), and would be checked twice. */
const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-scm"];

export function servedDocuments(): { scheme: string; language: string }[] {
  const withCode = configuration().get("attachToCode");
  return LANGUAGES.filter((language) => withCode || PROSE.includes(language)).flatMap((language) =>
    SCHEMES.map((scheme) => ({ scheme, language })),
  );
}
