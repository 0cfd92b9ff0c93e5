"""New concepts: what is known of them, where they belong, and which old ones seem misplaced."""
