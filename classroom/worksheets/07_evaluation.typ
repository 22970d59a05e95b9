#import "layout/page.typ": *
#show: sheet.with("Worksheet 7", "How good is the model?")

#problem[Ten parcels][
  A scanner gives each parcel a probability of being damaged. The label is 1 if it is. A parcel is
  flagged if $p$ is at least the threshold. These are validation rows.
]
#rows(
  ($p$, 0.95, 0.85, "0.70", "0.60", 0.55, "0.40", "0.30", "0.20", "0.10", 0.05),
  ($y$, 1, 1, 0, 1, 1, 0, 1, 0, 0, 0),
)
#task[Complete the table. Precision is $"TP" / ("TP" + "FP")$, and recall is $"TP" / ("TP" + "FN")$.]
#rows(
  cell: 19mm,
  ("Threshold", "TP", "FP", "FN", "TN", "Precision", "Recall", "Accuracy"),
  (0.8, gaps(2, 0, 3, 5, 1, 0.4, 0.7)),
  (0.5, gaps(4, 1, 1, 4, 0.8, 0.8, 0.8)),
  (0.25, gaps(5, 2, 0, 3), gap($num(5/7)$), gaps(1, 0.8)),
)
#ask[Price a false alarm at 1, and a missed parcel at $k = 3$. Find the total price at each of the three
  thresholds. Which threshold does the formula $1 / (1 + k)$ give?][
  The price is $3 dot "FN" + "FP"$: #num[9] at 0.8, #num[4] at 0.5 and #num[2] at 0.25. \ The formula gives
  $1 / (1 + 3) = num(0.25)$, the cheapest of the three.
]

#problem[Their ROC curve][
  Start at (0, 0), and take the parcels from the highest $p$ down. Go one square up for a damaged parcel, and
  one square right for a sound one.
]
#beside(plot(
  (0, 1, 0.2, [false alarm rate]),
  (0, 1, 0.2, [recall]),
  width: 56mm,
  height: 56mm,
  answer: (
    joined((0, 0), (0, 0.4), (0.2, 0.4), (0.2, 0.8), (0.4, 0.8), (0.4, 1), (1, 1)),
    circles((0.2, 0.8)),
  ),
))[
  #ask[Draw the curve. Ring the point for the threshold 0.5.][
    It has false alarm rate $1 / 5 = num(0.2)$ and recall #num[0.8].
  ]
  #ask[Count the squares under the curve, to find the AUC.][
    $2 + 4 + 5 + 5 + 5 = num(21)$ of 25, so the AUC is #num[0.84].
  ]
]
#ask[Say what that number means, in a sentence about pairs of parcels.][
  In 21 of the 25 pairs of a damaged and a sound parcel, the damaged one has the higher probability.
]

#pagebreak()
#problem[When damage is rare][
  At another depot, 2% of parcels are damaged. The scanner there has recall 0.8 and false alarm rate 0.1.
]
#task[Fill in the counts that you expect among 1,000 parcels.]
#rows(
  cell: 26mm,
  ("", "Not flagged", "Flagged", "Total"),
  ("Sound", gaps(882, 98, 980)),
  ("Damaged", gaps(4, 16, 20)),
)
#ask[Find the precision and the accuracy. What is the accuracy of flagging nothing?][
  Precision: $16 / (16 + 98) = num(0.14)$. Accuracy: $(882 + 16) / 1000 = num(0.898)$. \ Flagging nothing has
  accuracy #num[0.98].
]
#ask[The manager says, "So we are better off without the scanner." Answer her.][
  Accuracy prices both errors alike. The scanner finds 16 damaged parcels for 98 false alarms, so it
  pays if a miss is worse than $98 / 16$, or about #num[6], false alarms.
]

#problem[Put it into words][A third scanner's probabilities are sorted into bins.]
#output(```
bin          parcels   mean p   share damaged
0.0 to 0.3       400     0.10            0.09
0.3 to 0.7         4     0.50            0.25
0.7 to 1.0       200     0.90            0.60
```)
#ask[Which bin is good evidence that the model is not calibrated? Say what is wrong there.][
  The last. The model expects $200 dot 0.90 = num(180)$ damaged parcels, and there are #num[120]: it is too
  confident. The middle bin has just 4 parcels, and one more damaged would have made it match.
]
#ask[Its makers write: "We standardized all the rows, split them, and chose the threshold that did best
  on the test rows." Name two faults, and mend them.][
  The scaling has seen the test rows: learn it from the training rows alone. The threshold was tuned to
  the test rows: choose it on validation rows, and test once.
]
