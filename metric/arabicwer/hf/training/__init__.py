"""Error rates in a Trainer's evaluations.

`compute_metrics` is the hook, which turns `predictions` into `transcripts` with a `vocabulary` and scores them.
`attach` sets a whole Trainer up: it finds the model's family, has its `evaluation` generate from the audio and the
`prompts` alone, and checks in a `preview` all that could be refused later.
"""
