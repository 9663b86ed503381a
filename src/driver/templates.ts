/** Sample plans, shown to the planner. `setup` copies them to the templates folder, where they can be changed. */
export const TEMPLATES = new Map([
  [
    "general",
    `plan:
  goal: The outcome that was asked for
  steps:
    - id: study
      action: Read the code and tests that the goal touches, and record what later steps need to know
      success_criteria: The files to change and the command that checks them are in the profile
      retry_strategy: escalate
    - id: change
      action: Make the smallest change that meets the goal
      success_criteria: The change is in place and the project builds
      retry_strategy: replan
    - id: check
      action: Run the project's checks and try the changed behaviour
      success_criteria: Every check passes and the behaviour matches the goal
      retry_strategy: replan
`,
  ],
  [
    "migration",
    `plan:
  goal: Move from the old version to the new one
  steps:
    - id: guides
      action: Read the upgrade guides and list the breaking changes that apply here
      success_criteria: The list is in the profile
      retry_strategy: proceed
    - id: order
      action: Find what each breaking change touches and put the work in order
      success_criteria: Every affected file is named
      retry_strategy: escalate
    - id: config
      action: Convert the configuration
      success_criteria: The new version loads it without warnings
      retry_strategy: replan
      can_parallel_with: [deps]
    - id: deps
      action: Update the dependencies and the calls to them
      success_criteria: A clean install and build succeed
      retry_strategy: replan
    - id: check
      action: Run every test, and search for remains of the old version
      success_criteria: The tests pass and nothing refers to the old version
      retry_strategy: escalate
`,
  ],
  [
    "research",
    `plan:
  goal: The question to answer
  steps:
    - id: collect
      action: Gather sources that bear on the question, noting where each came from
      success_criteria: Each side of the question has a primary source
      retry_strategy: proceed
    - id: appraise
      action: Judge how far each source can be trusted, and note where they disagree
      success_criteria: Each finding has a source and a degree of confidence
      retry_strategy: replan
    - id: write
      action: Write the answer, conclusion first
      success_criteria: The document is saved and every claim in it cites a source
      retry_strategy: escalate
    - id: gaps
      action: Read the answer as a sceptic would, and fill or state its gaps
      success_criteria: No part of the question is passed over in silence
      retry_strategy: proceed
`,
  ],
]);
