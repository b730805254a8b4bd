// Looks up each "KIND NAME" line of standard input with dns.resolve. A new resolver knows of no failure.
const { Resolver } = require('node:dns');

require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const [kind, name] = line.split(' ');
  new Resolver().resolve(name, kind, (error, found) => {
    if (!error && found.length > 0) console.log('answered', ...found);
    else console.log(!error || ['ENOTFOUND', 'ENODATA'].includes(error.code) ? 'denied' : 'failed');
  });
});
