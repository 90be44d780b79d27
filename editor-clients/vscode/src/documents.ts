import { activationEvents, contributes } from "../package.json";
import { configuration } from "./settings";

const LANGUAGES = activationEvents.map((event) => event.replace("onLanguage:", ""));

/** The languages with editing defaults of ours. In the rest, only comments are prose. */
const PROSE = Object.keys(contributes.configurationDefaults).flatMap((key) => key.split(/[[\]]/));

/** Other schemes are views of a file (git: diffs, say), and would be checked twice. */
const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-scm"];

const documentsIn = (languages: string[]) =>
  languages.flatMap((language) => SCHEMES.map((scheme) => ({ scheme, language })));

export const PROSE_DOCUMENTS = documentsIn(LANGUAGES.filter((each) => PROSE.includes(each)));
export const CODE_DOCUMENTS = documentsIn(LANGUAGES.filter((each) => !PROSE.includes(each)));

export const servedDocuments = () =>
  configuration().get("attachToCode") ? [...PROSE_DOCUMENTS, ...CODE_DOCUMENTS] : PROSE_DOCUMENTS;
