import { workspace } from "vscode";

export const SECTION = "ngram-lsp";

export const configuration = () => workspace.getConfiguration(SECTION);

/** Only what the user set: VS Code's defaults must not mask the server's own settings file. */
export function chosenSettings(): Record<string, unknown> {
  const all = configuration();
  const isChosen = (key: string) => {
    const values = all.inspect(key);
    return (values?.workspaceValue ?? values?.globalValue) !== undefined;
  };
  const keys = Object.keys(workspace.getConfiguration().get<object>(SECTION, {}));
  return Object.fromEntries(keys.filter(isChosen).map((key) => [key, all.get(key)]));
}

export async function toggle(): Promise<void> {
  const all = configuration();
  const isGlobal = all.inspect("enabled")?.workspaceValue === undefined;
  await all.update("enabled", !all.get("enabled"), isGlobal);
}
