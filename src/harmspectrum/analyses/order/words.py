"""The words for what may change with the order."""

OUTCOMES = {
    "rating": "Rating",
    "distance": "Distance from others",
    "extreme": "Share at either end",
    "unsure": "Share unsure",
}
