"""Run a policy's steps over thousands of texts at once. The steps say what happens, and the engine only makes it quick.

`character_map` derives what the steps make of each character, and `table` applies that to the joined texts as an array.
Only the characters that need `context` go through the steps themselves.
"""
