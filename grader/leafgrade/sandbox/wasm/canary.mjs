// Tries what no submission may do, and prints the attempts that Deno did not refuse.

const [secret] = Deno.args;
const attempts = {
  "read a file": () => Deno.readFileSync(secret),
  "write a file": () => Deno.writeFileSync(secret, new Uint8Array(1)),
  "read the environment": () => Deno.env.get("HOME"),
  "use the network": () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
  "start a program": () => new Deno.Command(Deno.execPath(), { args: ["--version"] }).outputSync(),
  "load a native library": () => Deno.dlopen(secret, {}),
  "ask about the system": () => Deno.hostname(),
};

function isRefused(attempt) {
  try {
    attempt();
  } catch (error) {
    return error instanceof Deno.errors.NotCapable;
  }
  return false;
}

console.log(JSON.stringify(Object.keys(attempts).filter((name) => !isRefused(attempts[name]))));
