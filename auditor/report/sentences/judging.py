"""What the provers and the judge have to say."""

SENTENCES = {
    "several": "{notes: }",
    "proof.fails": "Its proof {fault}",
    "reading.place": "It stands in {place}.",
    "reading.omitted": "{premises}",
    "reading.doubt": "{doubt}.",
    "reading.more-doubts": "There are {count} more such places.",
    "reading.confirm": "If the reading is all that the paper says, put {text!r} in the entry's `confirmed`.",
    "reading.reword": "If it is not, reword the paper, or add to the entry's `given`.",
    "outside": "Outside what was dropped: {said}",
    "table.terms": "The value of each term.",
}
