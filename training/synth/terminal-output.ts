// The shapes of what command-line programs print. `Phrases` fills in the fields.

/** Stands for any icon of a patched terminal font. */
export const ICON = '\uf000'

const COMMANDS = [
  'ls -{word}', 'cd {folder}', 'git commit -m "{text}"', 'git checkout -b {word}/{name}', 'npm run {word} -- --{word}={n}', 'python3 -m {name} {file}',
  "grep -rn '{name}' {path} | wc -l", 'curl -sSL {url} > {file} 2>&1', 'docker run -it --rm -p {number}:80 {word}:{version}', 'echo $({word}) && ./{file}',
  'sudo apt install -y {name}', 'kubectl get pods -n {word}', 'export {WORD}_{WORD}=`{word}`', 'pip install {word}=={version}', 'cargo build', 'll', '',
]
const PROMPTS = [
  '$ ', '% ', '# ', '> ', '❯ ', '>>> ', '{word}@{name}:~/{folder}$ ', '[root@{word} ~]# ', 'PS {winpath}> ', '{winpath}>', '➜  {word} git:({word}) ✗ ',
  '({word}) {word}@{Word} ~ % ', ' ~ \ue0b0 {word} \ue0b0 \ue0a0 {word} \ue0b0 $ \ue0b0 ', ' {word} \ue0b1 {word} \ue0b1 {word} \ue0b0 ',
  ' ~ \ue0b1 … \ue0b1 {word} \ue0b0 $ \ue0b0', ` ${ICON} \ue0b0 ${ICON} ~/{folder} \ue0b0 ${ICON} {word} \ue0b0 `, `{word} on ${ICON} {word} via ${ICON} {version} ❯ `,
]

const repeated = (line: string): string => [line, line, line].join('\n')

export const TERMINAL_OUTPUT = [
  ...COMMANDS.map((command, index) => PROMPTS[index % PROMPTS.length] + command),
  ...PROMPTS.map(prompt => `${prompt}{word} -{word} {value}`),
  `total {n}\n${repeated('{mode} {d} {word} {word}{gap}{number} {month} {n} {time} {file}')}`,
  'drwxr-xr-x{gap}{n} root root 4096 {month}  {d} {time} .\ndrwxr-xr-x@ {n} root root 4096 {month}  {d}  20{d}{d} ..\n{mode} 1 {word} {word} {n} {name} -> {path}',
  'Mode{gap}LastWriteTime{gap}Length Name\n----{gap}-------------{gap}------ ----\nd-----{gap}{date}{gap}{time} AM{gap}{name}\n-a----{gap}{d}/{n}/20{d}{d}{gap}{number} {file}',
  repeated(`{mode} {word}{gap}{number} ${ICON}  {file}`),
  repeated(`${ICON} {file}{gap} ${ICON} {name}{gap} ${ICON}  {file}`),
  'Traceback (most recent call last):\n  File "{path}", line {n}, in <{word}>\n    {code}\n    {gap}{run}{run}\n{Word}Error: {text}: \'{name}\'',
  '{Word}Error: {text}\n    at {Word}.{name} ({path}:{n}:{n})\n    at async {name} (node:{folder}:{number}:{d})\n    at Object.<anonymous> ({file}:{n})',
  'Exception in thread "{word}" java.lang.{Word}Exception: {text}\n    at com.{word}.{word}.{Word}$1.{name}({Word}.java:{n})\n    ... {n} more',
  'error[E0{n}]: {text} `{name}`\n  --> {path}:{n}:{d}\n   |\n{n} |{gap}{code}\n   |{gap}{run} {text} `&{word}`\n   |\n   = note: {text}',
  "{file}:{n}:{n}: warning: {text} ‘{name}’ [-W{word}]\n  {n} |{gap}{code}\n     |{gap}^~~~~{run}\nmake[1]: *** [Makefile:{n}: {word}] Error {d}",
  "{path}({n},{n}): error TS{number}: {text} '{name}'.\n{code}\n{gap}{gap}^\n{gap}~~~{run}",
  'diff --git a/{file} b/{file}\nindex {hex}..{hex} 100644\n--- a/{path}\n+++ b/{path}\n@@ -{n},{d} +{n},{d} @@ {code}\n-{gap}{code}\n+{gap}{code}\n+\n-\n {gap}}',
  '* {hex} (HEAD -> {word}, origin/{name}) {word}({word}): {text}\n|\\\n| * {hex} {Word} {text} (#{number})\n|/\n {file} | {n} +++--',
  repeated('{date} {time}.{d}{d}{d} [{WORD}] {name}: {text} {word}={value}'),
  repeated('{date}T{time}Z {WORD}{gap}{word}={hex} {word}="{text}"'),
  repeated('{ip} - - [{n}/{month}/20{d}{d}:{time} +0000] "GET /{folder} HTTP/1.1" {d}0{d} {number}'),
  `{WORD}{gap}{WORD}{gap}{WORD}{gap}{WORD}\n${repeated('{hex}{gap}{word}:{version}{gap}{value}{gap}{ip}:{number}->{n}/tcp')}`,
  repeated('{value}{gap}{value}{gap}{value}{gap}{value}'),
  repeated('{number} {word}{gap}{n}{gap}0{gap}{d}.{d}{gap}0.0 {time} {word}'),
  '+------{run}+-----+\n| {name}{gap}| {value}{gap}|\n| {n} | {value} | NULL |\n{n} rows in set (0.0{d} sec)',
  '┌──────────┬────────┐\n│ {word}{gap}│ {value} │\n├──────────┼────────┤\n│ {value}{gap}│ {n} │\n└──────────┴────────┘',
  '╭─{frame}┬{frame}┬──╮\n│ {WORD}{gap}│ {value} │ {n} │\n├─{frame}┼{frame}┴──┤\n│ {value} │{gap}{amount} │ {word}{gap}│\n╰─{frame}──╯',
  '{gap}╭─[{file}:{n}:{d}]\n {n} │ {code}\n{gap}│{gap}─┬{frame}\n{gap}│{gap}╰── {text}\n{gap}│{gap}│{gap}└ {value}\n{gap}└ {value}\n{gap}╰{frame}',
  '┌─ {Word} {frame}┐┌{frame}{word}{frame}┐\n│{value}{gap}││{value}│{n}│\n│{gap}{text}{gap}│{gap}{n} │\n└{frame}┴{frame}┘',
  '├─ {name}\n│  └─┬ {name}@{version}\n└──{word}\n╭─{word}@{word} ~/{folder}\n╰─$ {word}\n{frame} {file} {frame}',
  '{gap}{dots}\n{code}\n{gap}...\n{file} {dots}F..{gap}[{n}%]\n{dots}\n-{gap}{gap}{code}\n+{gap}{gap}{code}\n{gap}{gap}...',
  repeated('[{run}{dots}] {n}%{gap}{word} {dots} {word}'),
  '.\n├── {word}\n│   ├── {file}\n│   └── {file}\n└── {name}@{version}',
  'npm ERR! {text}\nnpm WARN deprecated @{word}/{name}@^{version}: {text}\nadded {n} packages in {d}s',
  'Collecting {word}>={version}\n  ━━━━━━━━━━━━ {n}.{d}/{n}.{d} MB {n} kB/s eta 0:00:00\n{n}%|█████    | {n}/{number} [{time}<{time}, {d}.{n}it/s]\n[====>{gap}] {n}%',
  ' ✓ {path} ({n} tests) {n}ms\n ✗ {text}\n ● {Word} › {text}\n{run} {n} passed, {d} failed in {d}.{n}s {run}\n{file}::test_{name} PASSED',
  'HTTP/1.1 {d}0{d} {Word}\n{Word}-{Word}: {word}/{word}; {word}=utf-8\n{Word}: {month}, {date} GMT\nX-{Word}-Id: "{hex}-{hex}-{hex}"',
  'Usage: {word} [{WORD}]... <{word}>\n  -{key}, --{word}-{word}{gap}{text}\n  -l, --{word}=<{WORD}>{gap}{text} (default: {value})',
  'panic: {text}\ngoroutine {d} [running]:\nmain.(*{Word}).{name}(0x{hex}, {0x0, 0x{d}})\n{gap}{path}:{n} +0x{hex}',
  '{word}: {path}: {text}\nbash: {word}: command not found\n{text}? [Y/n] y',
  '{"{name}": "{value}", "{word}": [{n}, {n}], "{word}": null}',
  '[{time}] {chinese}: {path}\n{chinese}，{chinese}。',
  '{gap}{code}\n{gap}{gap}{run}\n{gap}{code}\n{gap}~~~~{run}^^^^~~\n{gap}{code}\n{gap}{gap}^^^^^^^^^^^^\n{gap}{code}\n{gap}{gap}^',
  '{gap}{code}\n{gap}}\n{gap}],\n{gap})\n}\n...\n---\n{gap}{\n{gap}*/\n??{gap}{file}\n~',
  repeated('{time} {WORD} {WORD} /{folder}/{number} {d}0{d} {n}ms id={hex}'),
  ...['{name}', '{word}', '{n}', '{word}()', '- {word}'].map(start => repeated(`${start} {operator} {n} {operator} {word} {operator} {value}`)),
  repeated('{word} = {literal}; {word}({literal}, {literal}) [{literal}] {word}: {literal},'),
  repeated('{uuid} {word}={hex} {word}={d} {n}ms'),
  '{gap}{code}\n{gap}^^^^^^^^^^^^^^^^^^^^^^^\n{gap}{code}\n{gap}~~~~~~~~~~~^~~~~~~~~\n{gap}|{gap}{gap}|{gap}{gap}|\n{gap}|{gap}{gap}^\n{gap}|{gap}{gap};',
  repeated('{noise} {noise} {noise} {symbol} {noise} {noise}{gap}{noise}'),
]
