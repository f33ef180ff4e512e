// Runs first in every Node that a grader starts, and does there what exits.py does for Python.
const fs = require("fs");

const listed = (name) => fs.readFileSync(`/run/grading/${name}`, "utf8").split("\0");
// A test that the grader copied into the workspace is newer than the sandbox.
const cameWithTheWork = (path) =>
  path.startsWith("/workspace/") &&
  fs.existsSync(path) &&
  fs.statSync(path).ctimeMs <= fs.statSync("/run/grading/changed").ctimeMs;

function culprit() {
  const changed = listed("changed");
  const main = require.main?.filename ?? process.mainModule?.filename ?? process.argv[1] ?? "";
  if (cameWithTheWork(main) && (changed.includes(main) || !listed("tests").includes(main))) return;
  Error.stackTraceLimit = Infinity;
  const stack = String(new Error().stack);
  const isCalling = (path) => stack.includes(`${path}:`) || stack.includes(`${encodeURI(path)}:`);
  return changed.find((path) => isCalling(path) && cameWithTheWork(path));
}

// process.exit ends here, once its listeners have run.
const reallyExit = process.reallyExit;
process.reallyExit = (status) => {
  const path = !status && culprit();
  if (path) fs.writeSync(2, `${path} ended the grader early.\n`);
  reallyExit(path ? 1 : status);
};
