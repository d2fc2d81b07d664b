"""The 52 playing cards. Only rank counts, so a card is named by its rank. The pages' art is `web/static/cards.js`."""

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
DECK = RANKS * 4
