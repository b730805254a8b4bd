// Starts `whydns lsp` when the first file that it may know is opened.
const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');

const documentSelector = [
  '**/{Corefile,Corefile.*,hosts,iptables,ip6tables,rules.v4,rules.v6}',
  '**/*.{conf,conf.j2,nft,override,rules,server,yaml,yml}',
].map((pattern) => ({ scheme: 'file', pattern }));

let client;

function startFor(document) {
  if (client || !vscode.languages.match(documentSelector, document)) return;
  const command = vscode.workspace.getConfiguration('whydns').get('command');
  client = new LanguageClient('whydns', { command, args: ['lsp'] }, { documentSelector });
  client.start().catch(() =>
    vscode.window.showErrorMessage(`Could not run "${command} lsp". Put whydns on the PATH, or set whydns.command.`));
}

exports.activate = (context) => {
  context.subscriptions.push(vscode.workspace.onDidOpenTextDocument(startFor));
  vscode.workspace.textDocuments.forEach(startFor);
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
