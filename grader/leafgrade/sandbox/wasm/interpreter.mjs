// Starts Pyodide: afresh, to make the snapshot, or from the snapshot, for a child.

export const host = Deno; // the global name is taken away below
const [snapshot] = host.args;

// Pyodide's snapshot leaves out compiled modules. So these are linked before Python starts, in one
// order, which gives them the same addresses when the snapshot is made and when it is used.
const IN_SNAPSHOT = /\/(_multiarray_umath|_umath_linalg|random\/\w+)\.[\w-]+\.so$/;

export const readJson = (name) => JSON.parse(host.readTextFileSync(`${snapshot}/${name}`));

export function writeAll(stream, bytes) {
  while (bytes.length) bytes = bytes.subarray(stream.writeSync(bytes));
}

const foldersMade = new Set();

export function addFile(files, path, bytes) {
  const folder = path.slice(0, path.lastIndexOf("/"));
  if (!foldersMade.has(folder)) files.mkdirTree(folder);
  foldersMade.add(folder);
  files.writeFile(path, bytes, { canOwn: true });
}

export async function startPython({ fromSnapshot }) {
  // Where it finds Node's names, Pyodide takes hold of Node's files, sockets and processes.
  // With these it takes us for a bare JavaScript shell.
  delete globalThis.Deno;
  delete globalThis.process;
  const readbuffer = (path) => host.readFileSync(`.${path}`).buffer;
  Object.assign(globalThis, { window: globalThis, read() {}, load() {}, readbuffer });

  const memory = fromSnapshot && host.openSync(`${snapshot}/memory.bin`);
  const header = memory && readHeader(memory);
  const createModule = evaluate("pyodide.asm.mjs", "export default", "return");
  const { loadPyodide } = evaluate("pyodide.mjs", /export\{(\w+) as loadPyodide.*/, "return{loadPyodide:$1}");
  return await loadPyodide({
    indexURL: "/",
    lockFileContents: host.readTextFileSync("pyodide-lock.json"),
    env: readJson("environment.json"),
    _makeSnapshot: !fromSnapshot,
    _loadSnapshot: header,
    createPyodideModule: (settings) =>
      createModule({
        ...settings,
        onRuntimeInitialized() {
          addPackages(this);
          if (memory) readMemory(memory, this);
        },
      }),
  });
}

// An import would have Deno parse the file twice, which takes a tenth of a second.
function evaluate(file, exported, returned) {
  const source = host.readTextFileSync(file).replaceAll("import.meta.url", '"pyodide"');
  return new Function(`"use strict";${source.replace(exported, returned)}`)();
}

function addPackages(module) {
  const contents = host.readFileSync(`${snapshot}/packages.bin`);
  const compiled = [];
  let offset = 0;
  for (const [name, size] of Object.entries(readJson("packages.json"))) {
    const path = `${module.API.sitePackages}/${name}`;
    addFile(module.FS, path, contents.subarray(offset, (offset += size)));
    if (IN_SNAPSHOT.test(path)) compiled.push(path);
  }
  for (const path of compiled) {
    // Looking for what is still undefined is slow, and once is enough.
    const allowUndefined = path !== compiled.at(-1);
    module.loadDynamicLibrary(path, { nodelete: true, allowUndefined }, {});
  }
}

// Pyodide is given only the header, so that the memory is read once, straight into its place.
function readHeader(file) {
  const start = new Uint32Array(readInto(file, new Uint8Array(8)).buffer);
  file.seekSync(0, host.SeekMode.Start);
  return readInto(file, new Uint8Array(start[1]));
}

function readMemory(file, module) {
  const position = file.seekSync(0, host.SeekMode.Current);
  const size = file.seekSync(0, host.SeekMode.End) - position;
  file.seekSync(position, host.SeekMode.Start);
  module.growMemory(size);
  readInto(file, module.HEAPU8.subarray(0, size));
  file.close();
}

function readInto(file, bytes) {
  for (let done = 0; done < bytes.length; ) {
    const count = file.readSync(bytes.subarray(done));
    if (!count) throw new Error("the snapshot is cut short");
    done += count;
  }
  return bytes;
}
