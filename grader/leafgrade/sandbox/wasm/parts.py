"""The parts of the runtime, each pinned by version and by hash."""

from leafgrade.model import Interpreter

WASM_PYTHON = Interpreter(python="3.14.2", numpy="2.6.0")
MEGABYTES = 55  # about what is downloaded

DENO = "deno==2.9.10"
DENO_HASHES = [
    "8b3e3cb5d3fa7dd004b70c2762788a90f2084f8c5373b29fc076d505f8d05746",  # macOS, Intel
    "20287722931cebd2c08783ae781fb798d54a96b8d0d982e732e6aa609ae8a3fb",  # macOS, Arm
    "566703b777f84e58031c46df743d02f98d76ddd25af11081b65ee103599a8dee",  # Linux, x86-64
    "6dcde5c5c489a82498b476d1ae05e2fab320f87d2f6cad87863576f9927f9007",  # Linux, Arm
    "d3adbccdb1e5e33d3ba738f75ae9ad690957dd82da461510a87cee5131042b66",  # Windows, x86-64
]
NUMPY = f"numpy=={WASM_PYTHON.numpy}"
NUMPY_HASHES = ["25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"]
FOR_WASM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
# The snapshot in interpreter.mjs leans on private names of this very version.
PYODIDE = "pyodide@314.0.8"
PYODIDE_HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
FOLDER_NAME = "-".join([DENO, PYODIDE, NUMPY]).replace("==", "").replace("@", "")
