import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { commands, EventEmitter, window } from "vscode";
import { LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import which from "which";
import { activationEvents } from "../package.json";
import { executeWithProgress } from "./progress";
import { chosenSettings, configuration, SECTION } from "./settings";

/** Other schemes are views of a file (git: diffs, say), and would be checked twice. */
export const DOCUMENTS = activationEvents.flatMap((event) =>
  ["file", "untitled"].map((scheme) => ({ scheme, language: event.replace("onLanguage:", "") })),
);

/** An editor started from the desktop often lacks the folder that pipx and uv install into. */
function findProgram(name: string): Promise<string | null> {
  const path = [process.env.PATH, join(homedir(), ".local", "bin")].join(delimiter);
  return which(name.replace(/^~(?=[\\/])/, homedir), { path, nothrow: true });
}

async function reportMissing(name: string): Promise<void> {
  const message =
    `Cannot find the ${name} program. Install it with "pipx install FOLDER", ` +
    "where FOLDER is your copy of ngram-lsp's source, then restart the server.";
  const choice = await window.showErrorMessage(message, "Restart", "Set Its Path");
  if (choice === "Restart") {
    await commands.executeCommand(`${SECTION}.restart`);
  } else if (choice) {
    await commands.executeCommand("workbench.action.openSettings", `${SECTION}.executable`);
  }
}

/** The server process. */
export class Server {
  private client?: LanguageClient;
  private starting = Promise.resolve();
  private readonly output = window.createOutputChannel(SECTION, { log: true });
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  get state(): State {
    return this.client?.state ?? State.Stopped;
  }

  /** Restarts queue up, so that two never leave two processes. */
  restart(): Promise<void> {
    this.starting = this.starting
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error) => this.output.error(error));
    return this.starting;
  }

  async stop(): Promise<void> {
    await this.client?.dispose().catch((error) => this.output.error(error));
    this.client = undefined;
  }

  async ensureRunning(): Promise<void> {
    await this.starting;
    if (this.state !== State.Running) {
      await this.restart();
    }
  }

  /** The server reports success itself. */
  async execute(command: string, ...args: string[]): Promise<void> {
    await this.ensureRunning();
    if (this.client) {
      await executeWithProgress(this.client, `${SECTION}.${command}`, args);
    }
  }

  async sendSettings(): Promise<void> {
    if (this.state === State.Running) {
      const settings = { [SECTION]: chosenSettings() };
      await this.client?.sendNotification("workspace/didChangeConfiguration", { settings });
    }
  }

  private async start(): Promise<void> {
    const name = configuration().get<string>("executable") || SECTION;
    const command = await findProgram(name);
    if (!command) {
      void reportMissing(name);
      return;
    }
    this.client = new LanguageClient(
      SECTION,
      SECTION,
      { command, args: ["serve"], options: { cwd: homedir() } },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: chosenSettings,
        outputChannel: this.output,
        // A request cut short by a restart belongs in the log, not in a pop-up.
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: { workspace: { configuration: ({ items }) => items.map(chosenSettings) } },
      },
    );
    this.client.onDidChangeState(() => this.changed.fire());
    await this.client.start();
  }
}
