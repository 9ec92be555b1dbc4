version: 1
# These are unsafe on purpose: they are what the tests ask about.
exclude: [fixtures, "**/testdata"]
exceptions:
  - rule: control/approval-bypass
    path: conform/copilot/ask.mjs
    reason: It asks Copilot CLI in a made-up root, with no network and a mock as the model.
