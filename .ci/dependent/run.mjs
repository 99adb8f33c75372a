import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const module = new WebAssembly.Module(readFileSync(process.argv[2]));
assert.deepEqual(WebAssembly.Module.imports(module), []);

const searches = new WebAssembly.Instance(module).exports;
assert.equal(searches.a_star(), 31);
assert.equal(searches.ida_star(), 31);
assert.equal(searches.expansions_in_a_budget_of_time(), 1);
assert.equal(searches.refuses_a_time_limit(), 1);
console.log("searched under Node");
