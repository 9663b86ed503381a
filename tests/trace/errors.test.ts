import { expect, test } from "vitest";
import { errorLine, readsAsFailure } from "../../src/trace/errors.ts";

test.each([
  ['Traceback (most recent call last):\n  File "a.py"\n    raise KeyError(k)\nKeyError: 3', "KeyError: 3"],
  ["FAIL a.test.ts\n  TypeError: x is not a function\nTests: 1 failed", "TypeError: x is not a function"],
  ["a.c:3:1: error: expected ';'\nmake: *** [all] Error 1", "a.c:3:1: error: expected ';'"],
  ["src/a.ts(4,7): error TS2304: Cannot find name 'x'.", "src/a.ts(4,7): error TS2304: Cannot find name 'x'."],
  ["error[E0308]: mismatched types", "error[E0308]: mismatched types"],
  ["bash: line 1: javac: command not found", "bash: line 1: javac: command not found"],
  ["ERROR:\nNo replacement was performed.", "ERROR: No replacement was performed."],
  ["<tool_use_error>File has not been read yet.</tool_use_error>", "File has not been read yet."],
  ['{"returncode": 1, "output": "start\\nValueError: bad\\n"}', "ValueError: bad"],
  [`${"fine\n".repeat(1e5)}fatal: not a git repository`, "fatal: not a git repository"],
])("finds error %#", (output, line) => {
  expect(errorLine(output)).toBe(line);
  expect(readsAsFailure(output)).toBe(true);
});

test.each([
  "    12\texcept ValueError: pass",
  "src/a.py:12:    raise TypeError('Error: no')",
  "try:\n    go()\nexcept KeyError:\n    pass",
  "+ValueError: added by this diff",
  "Tests: 0 failed, 12 passed",
  '{"error": null, "items": []}',
  "Errors are handled in errors.ts",
  "",
])("sees none in %j", (output) => {
  expect(errorLine(output)).toBeUndefined();
  expect(readsAsFailure(output)).toBe(false);
});

test("a stated exit code outranks the text", () => {
  expect(readsAsFailure("<returncode>0</returncode>\nValueError: expected")).toBe(false);
  expect(readsAsFailure("Exit code 2\n")).toBe(true);
});

test("an exception that Python ignored is no error, and hides none that follows", () => {
  const ignored =
    'Exception ignored in: <function Pool.__del__>\nTraceback (most recent call last):\n  File "a.py"\nOSError: closed\n';
  expect(errorLine(`${ignored}done`)).toBeUndefined();
  expect(errorLine(`${ignored}KeyError: 'id'`)).toBe("KeyError: 'id'");
});
