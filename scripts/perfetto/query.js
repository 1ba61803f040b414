// Runs SQL on a trace in the WebAssembly build of Perfetto's trace_processor.
//
//     node query.js ENGINE_FOLDER TRACE SQL...
//
// Prints a line for each statement: the text that is its one result.
'use strict';

const fs = require('fs');
const path = require('path');
const vm = require('vm');

// Field numbers, from trace_processor.proto.
const STREAM_MESSAGE = 1;
const RPC = { sequence: 1, method: 2, fatalError: 5, data: 101, query: 103, loaded: 201, result: 203 };
const METHOD = { append: 1, finish: 2, query: 3 };
const QUERY_SQL = 1;
const RESULT = { error: 2, batch: 3 };
const BATCH_STRINGS = 5;

function varint(value) {
  const bytes = [];
  for (; value >= 128; value = Math.floor(value / 128)) bytes.push((value % 128) + 128);
  return Buffer.from([...bytes, value]);
}

function field(id, value) {
  if (typeof value === 'number') return Buffer.concat([varint(id * 8), varint(value)]);
  return Buffer.concat([varint(id * 8 + 2), varint(value.length), value]);
}

// The contents of every length-delimited field with this id.
function fieldsOf(messages, wanted) {
  const found = [];
  for (const message of messages) {
    let at = 0;
    const readVarint = () => {
      let value = 0;
      for (let scale = 1, more = true; more; scale *= 128) {
        more = message[at] >= 128;
        value += (message[at++] % 128) * scale;
      }
      return value;
    };
    while (at < message.length) {
      const tag = readVarint();
      const size = tag % 8 === 1 ? 8 : readVarint();
      if (tag === wanted * 8 + 2) found.push(message.subarray(at, at + size));
      if (tag % 8 !== 0) at += size;
    }
  }
  return found;
}

// The engine expects to be a browser's worker, which fetches its WebAssembly.
async function startEngine(folder) {
  console.warn = () => {}; // it reports its progress there
  globalThis.importScripts = () => {};
  globalThis.self = { location: { href: 'engine_bundle.js' } };
  globalThis.XMLHttpRequest = class {
    open() {}
    send() {
      this.response = fs.readFileSync(path.join(folder, 'trace_processor.wasm'));
    }
  };
  vm.runInThisContext(fs.readFileSync(path.join(folder, 'engine_bundle.js'), 'utf8'));
  await new Promise((resolve) => setTimeout(resolve));

  const replies = [];
  const port = { postMessage: (bytes) => replies.push(Buffer.from(bytes)) };
  self.onmessage({ data: port });
  let sequence = 0;
  return (method, ...args) => {
    const request = Buffer.concat([field(RPC.sequence, sequence++), field(RPC.method, method), ...args]);
    port.onmessage({ data: new Uint8Array(field(STREAM_MESSAGE, request)) });
    const messages = fieldsOf([Buffer.concat(replies.splice(0))], STREAM_MESSAGE);
    const results = [...fieldsOf(messages, RPC.loaded), ...fieldsOf(messages, RPC.result)];
    const errors = [...fieldsOf(messages, RPC.fatalError), ...fieldsOf(results, RESULT.error)];
    if (errors.length) throw new Error(errors.join('\n'));
    return results;
  };
}

async function main([folder, trace, ...statements]) {
  const call = await startEngine(folder);
  call(METHOD.append, field(RPC.data, fs.readFileSync(trace)));
  call(METHOD.finish);
  for (const sql of statements) {
    const results = call(METHOD.query, field(RPC.query, field(QUERY_SQL, Buffer.from(sql))));
    const strings = fieldsOf(fieldsOf(results, RESULT.batch), BATCH_STRINGS);
    console.log(Buffer.concat(strings).toString().split('\0')[0]);
  }
}

main(process.argv.slice(2)).catch((error) => {
  process.stderr.write(`${error.message}\n`);
  process.exitCode = 1;
});
