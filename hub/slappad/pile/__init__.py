"""Flipping and slapping one pile. A game gives its deck, its patterns, its challenge cards and its art.

Settings and JSON call any challenge card a muncher. The pages' drawing is `web/static/pile.js`.
"""
