version: 1
# These are unsafe on purpose: they are what the tests ask about.
exclude: [fixtures, "**/testdata"]
