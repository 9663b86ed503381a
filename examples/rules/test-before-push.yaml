name: No push unless the tests passed after the last edit
states: [untested, tested]
initial_state: untested
actions:
  edit: { lane: change }
  tests_pass:
    command: &tests ["(npm|pnpm|yarn|go|cargo|make) (run )?test", vitest, jest, "(python3? -m |uv run )?pytest"]
    outcome: ok
  tests_fail: { command: *tests, outcome: failed }
  push: { command: git push }
transitions:
  - [untested, edit, untested]
  - [untested, tests_fail, untested]
  - [untested, tests_pass, tested]
  - [tested, edit, untested]
  - [tested, tests_fail, untested]
  - [tested, tests_pass, tested]
  - [tested, push, tested]
ignore: "*"
