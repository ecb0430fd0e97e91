// One child: Python from the snapshot, with the grader on its standard streams.

import { host, startPython, writeAll } from "./interpreter.mjs";

const ENDED_ITSELF = 70, CRASHED = 71, TOO_DEEP = 72;
const SAY_WHERE = 24; // SIGXCPU
const QUIET_MILLISECONDS = 500;
const FILE_TOO_LARGE = 22; // Emscripten's EFBIG
const largestFile = Number(host.args[1]);

// What Pyodide needs. `import js` shows the rest of the globals, so they go.
const KEPT = `globalThis undefined NaN Infinity Object Function Array String Number Boolean Symbol
  BigInt Math JSON Date RegExp Map Set WeakMap WeakSet WeakRef FinalizationRegistry Promise Proxy
  Reflect Error RangeError TypeError ArrayBuffer DataView Int8Array Uint8Array Int16Array
  Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array
  WebAssembly TextDecoder TextEncoder Intl parseInt parseFloat isNaN isFinite performance crypto
  eval console setTimeout clearTimeout`.split(/\s+/);

let lastHeard = performance.now();

function connectStreams(python) {
  const writer = (stream) => ({
    write(bytes) {
      lastHeard = performance.now();
      writeAll(stream, bytes);
      return bytes.length;
    },
  });
  python.setStdin({ read: (bytes) => host.stdin.readSync(bytes) ?? 0 });
  python.setStdout(writer(host.stdout));
  python.setStderr(writer(host.stderr));
}

// Python asks this for a signal very often, and a clock is slow to read.
function signalWhenQuiet(python) {
  let asked = 0;
  python.setInterruptBuffer({
    get 0() {
      if (++asked % 64 || performance.now() < lastHeard + QUIET_MILLISECONDS) return 0;
      lastHeard = performance.now();
      return SAY_WHERE;
    },
    set 0(_) {},
  });
}

// Files are in memory here. One that grows without end should fail as it does natively.
function limitFileSize(files) {
  const write = files.write;
  files.write = (stream, bytes, offset, length, ...rest) => {
    if (files.isFile(stream.node.mode) && stream.position + length > largestFile) {
      throw new files.ErrnoError(FILE_TOO_LARGE);
    }
    return write(stream, bytes, offset, length, ...rest);
  };
}

// Deno's permissions are the boundary. This is a second one, in case Deno has a bug.
function giveUpTheHost() {
  host.permissions.revokeSync({ name: "read" });
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!KEPT.includes(name)) Reflect.deleteProperty(globalThis, name);
  }
}

function exitFor(error) {
  if (error?.name === "Exit" || error?.name === "ExitStatus") host.exit(ENDED_ITSELF);
  host.exit(/call stack size/.test(error?.message) ? TOO_DEEP : CRASHED);
}

const python = await startPython({ fromSnapshot: true });
connectStreams(python);
signalWhenQuiet(python);
limitFileSize(python.FS);
giveUpTheHost();
python._api.fatal_error = exitFor;
try {
  python.globals.get("entry").wasm(host.pid);
} catch (error) {
  console.error(`error: ${error.message.trim().split("\n").pop()}`);
  exitFor(error);
}
