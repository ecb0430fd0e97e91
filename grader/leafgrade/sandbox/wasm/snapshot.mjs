// Imports numpy and the kit, and prints Python's memory. No student code has run here.

import { addFile, host, readJson, startPython, writeAll } from "./interpreter.mjs";

const python = await startPython({ fromSnapshot: false });
const linked = () => Object.keys(python._module.LDSO.loadedLibsByName).length;
const linkedAhead = linked();
for (const [name, source] of Object.entries(readJson("kit.json"))) {
  addFile(python.FS, `${python._api.sitePackages}/${name}`, new TextEncoder().encode(source));
}
python.runPython(`
import gc
from leafgrade.sandbox.inside import entry
entry.before_wasm_snapshot()
gc.collect()
gc.freeze()
`);
if (linked() !== linkedAhead) throw new Error("IN_SNAPSHOT lacks a module that was imported");
writeAll(host.stdout, python.makeMemorySnapshot());
host.exit(0);
