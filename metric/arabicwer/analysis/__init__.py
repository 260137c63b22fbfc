"""Pure functions from counts and word tables to frozen results. Nothing here renders."""
