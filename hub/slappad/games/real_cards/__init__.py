"""Real cards: people play with their own deck, and the table says only who was first."""
