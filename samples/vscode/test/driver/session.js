// Does in VS Code what a user would, and writes how that went to the file that RESULT names.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');
const vscode = require('vscode');

const uri = (name) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);
const write = (name, text) => fs.writeFileSync(uri(name).fsPath, text);
const ids = (name) => vscode.languages.getDiagnostics(uri(name)).map((found) => found.code);
const run = vscode.commands.executeCommand;
const passed = [];

async function open(name) {
  const document = await vscode.workspace.openTextDocument(uri(name));
  await vscode.window.showTextDocument(document, { preview: false });
  return document;
}

/** Returns the position at which a part of a document's text starts. */
const at = (document, part) => document.positionAt(document.getText().indexOf(part));

async function eventually(title, check) {
  for (let tries = 0; ; tries++) {
    try {
      await check();
      return passed.push(title);
    } catch (failure) {
      if (tries === 240) throw new Error(`${title}: ${failure.message}`);
      await sleep(500);
    }
  }
}

async function session() {
  write('Corefile', '(usual) {\n  errors\n}\n. {\n  import usual\n  forward . /etc/resolv.conf\n}\n');
  write('resolv.conf', 'nameserver 192.0.2.1\noptions rotat\n');
  write('compose.yaml', 'services:\n  web:\n    image: nginx\n    environment: {DB_HOST: db}\n  db:\n    image: postgres\n');

  const resolv = await open('resolv.conf');
  await eventually('diagnostics', () => assert.deepEqual(ids('resolv.conf'), ['resolv-option-ignored']));

  const line = resolv.lineAt(1).range;
  const [fix] = await run('vscode.executeCodeActionProvider', resolv.uri, line, 'quickfix');
  await vscode.workspace.applyEdit(fix.edit);
  await eventually('quick fix, checked unsaved', () => {
    assert.equal(resolv.lineAt(1).text, 'options rotate');
    assert.deepEqual(ids('resolv.conf'), []);
  });

  const corefile = await open('Corefile');
  await eventually('completion', async () => {
    const { items } = await run('vscode.executeCompletionItemProvider', corefile.uri, at(corefile, 'forward'));
    assert.ok(items.some((item) => item.label === 'loadbalance'));
  });
  await eventually('definition', async () => {
    const [snippet] = await run('vscode.executeDefinitionProvider', corefile.uri, at(corefile, 'usual\n'));
    assert.equal(snippet.range.start.line, 0);
  });

  const compose = await open('compose.yaml');
  await eventually('hover', async () => {
    const [hover] = await run('vscode.executeHoverProvider', compose.uri, at(compose, 'db}'));
    assert.match(hover.contents[0].value.replaceAll('&nbsp;', ' '), /names the service db/);
  });

  write('nsswitch.conf', 'hosts: files dsn\n');
  await eventually('change on disk', () => assert.notDeepEqual(ids('nsswitch.conf'), []));
}

exports.activate = () =>
  session().then(
    () => fs.writeFileSync(process.env.RESULT, `passed in VS Code ${vscode.version}: ${passed.join('; ')}\n`),
    (failure) => fs.writeFileSync(process.env.RESULT, `failed: ${failure.stack}\n`));
