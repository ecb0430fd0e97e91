"""The wasm sandbox: Pyodide, which is Python in WebAssembly, inside a Deno that grants nothing."""
