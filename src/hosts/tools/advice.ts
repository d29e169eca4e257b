// The library's messages say which function to call next. Someone at a terminal needs the command.
const COMMANDS: [RegExp, (...found: string[]) => string][] = [
  [
    /call agent\.skills\.approve\("([^"]*)", (\d+)\)/g,
    (id, version) => `run: preact-sdk skills approve ${id} ${version}`,
  ],
  [
    /call agent\.settle\("(.*?)", "done" or "not-done"\)/g,
    (key) => `run: preact-sdk settle ${word(key)} done (or not-done)`,
  ],
  [/Pass params: \{ (\S+): secret\(…\) \}/g, (name) => `Pass --secret ${name}=VARIABLE`],
  [/Pass params: \{ (\S+): … \}/g, (name) => `Pass --param ${name}=VALUE`],
  [/pass allow: \["([^"]*)"\]/g, (app) => `pass --allow ${word(app)}`],
  [/agent\.skills\.list\(\) shows/g, () => "preact-sdk skills list shows"],
  [/Run it once with a doer and a verifier to learn one/g, () => "Teach it with preact-sdk teach, or give --model"],
];

export function asCommands(message: string): string {
  return COMMANDS.reduce((text, [call, command]) => text.replace(call, (_, ...found) => command(...found)), message);
}

/** It may be pasted into a shell, and a key holds a cell of the user's file. */
function word(text: string): string {
  return /^[\w./:@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
