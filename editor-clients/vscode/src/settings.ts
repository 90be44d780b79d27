import { ConfigurationTarget, type ConfigurationScope, Uri, workspace } from "vscode";

export const SECTION = "ngram-lsp";

export const configuration = (scope?: ConfigurationScope) =>
  workspace.getConfiguration(SECTION, scope);

/** Settings that decide how the server is started, and that it never sees. */
export const EXTENSIONS_OWN = ["executable", "attachToCode"];

/** The values that the user gave a setting, the one in force first, and where each is kept. */
function levels(key: string, scope?: ConfigurationScope) {
  const values = configuration(scope).inspect(key);
  const { WorkspaceFolder, Workspace, Global } = ConfigurationTarget;
  return [
    { value: values?.workspaceFolderLanguageValue, target: WorkspaceFolder, inLanguage: true },
    { value: values?.workspaceLanguageValue, target: Workspace, inLanguage: true },
    { value: values?.globalLanguageValue, target: Global, inLanguage: true },
    { value: values?.workspaceFolderValue, target: WorkspaceFolder, inLanguage: false },
    { value: values?.workspaceValue, target: Workspace, inLanguage: false },
    { value: values?.globalValue, target: Global, inLanguage: false },
  ].filter(({ value }) => value !== undefined);
}

function scopeOf(address: string): ConfigurationScope {
  const uri = Uri.parse(address);
  return workspace.textDocuments.find((document) => `${document.uri}` === `${uri}`) ?? uri;
}

/** Only what the user set: VS Code's defaults must not mask the server's own settings file. */
export function chosenSettings(address?: string): Record<string, unknown> {
  const scope = address ? scopeOf(address) : undefined;
  const keys = Object.keys(workspace.getConfiguration().get<object>(SECTION, {}));
  const chosen = keys.filter((key) => !EXTENSIONS_OWN.includes(key) && levels(key, scope).length);
  // A workspace's exclusions add to the user's, which come last so that none can be undone.
  const valueOf = (key: string) =>
    key === "exclude"
      ? levels(key, scope).flatMap(({ value }) => value)
      : configuration(scope).get(key);
  return Object.fromEntries(chosen.map((key) => [key, valueOf(key)]));
}

/** Switching on removes the setting: `true` would overrule the user's own settings file. */
export async function toggle(scope?: ConfigurationScope): Promise<void> {
  const [inForce, beneath] = levels("enabled", scope);
  const on = beneath?.value === false ? true : undefined;
  await configuration(scope).update(
    "enabled",
    inForce?.value === false ? on : false,
    inForce?.target ?? ConfigurationTarget.Global,
    inForce?.inLanguage ?? false,
  );
}
