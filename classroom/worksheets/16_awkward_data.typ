#import "layout/page.typ": *
#show: sheet.with("Worksheet 16", "When the data is awkward")

#problem[Gaps][
  In the training rows, the ages are 30, 34, a gap, 41, 50 and 75. In the test rows they are 60, a gap and 80.
]
#ask[What fills each gap? Why not use the test rows' own median?][
  Both get #num[41], the median of the training rows. Filling is part of the model, so it must not learn from
  the test rows.
]
#ask[Of 200 people, 40 have a gap, and 20 of those have the event. So do 16 of the other 160. What share have
  the event, with and without the rows that have a gap?][
  With them, $36 / 200 = num(0.18)$. Without, $16 / 160 = num(0.10)$. Dropping them leaves an untypical group.
]

#problem[Rare events][
  Among 100 machines, 4 break down. Sorted from the highest $p$ down, they are in places 1, 4, 5 and 20.
]
#beside(plot(
  (0, 1, 0.25, [recall]),
  (0, 1, 0.2, [precision]),
  width: 58mm,
  height: 54mm,
  answer: (
    dots((0.25, 1), (0.5, 0.5), (0.75, 0.6), (1, 0.2)),
    joined(dash: "dashed", (0, 0.04), (1, 0.04)),
  ),
))[
  #ask[Flag the top 1, 4, 5 and 20. Find the precision and recall each time, and plot them.][
    Precision: #num[1], $2 / 4 = num(0.5)$, $3 / 5 = num(0.6)$, $4 / 20 = num(0.2)$. \
    Recall: #num[0.25], #num[0.5], #num[0.75], #num[1].
  ]
  #ask[Draw the precision of flagging at random.][
    A level line at the prevalence, #num[0.04].
  ]
]
#ask[A colleague trains on 24 copies of each breakdown, to balance the classes. Her model gives a machine
  $p = 0.8$. About what is its real risk?][
  Her odds of $0.8 / 0.2 = num(4)$ are about 24 times too high. The real odds are about $num(1/6)$, so the risk is $num(1/7)$.
]

#pagebreak()
#problem[A category with no events][None of the 9 machines at one site broke down. A program prints this.]
#output(```
feature      weight   std. error
small site   -18.57      2174.21
```)
#ask[What has happened? Is the site proved safe?][
  This is separation: the cost falls for ever as that weight falls, and the program stopped on the way. No:
  nine machines say little about a rare event.
]
#ask[For one group alone, Firth's correction adds half an event and half a non-event. Find the corrected
  probability for 0 events in 9, and for 40 in 999. Compare each with the plain share.][
  $0.5 / 10 = num(0.05)$, in place of 0. And $40.5 / 1000 = num(0.0405)$, in place of #num[0.0400]. \ It matters only in the small group.
]

#problem[Machines that appear twice (from an optional part of the lesson)][
  Three machines are each checked twice. Each check adds a term $(p - y) x$ to the slope. The machines' terms are
  $(0.5, 0.5)$, $(-0.2, -0.4)$ and $(-0.3, -0.1)$.
]
#ask[Find the sum of the six squares. Then add within each machine first, and sum the three squares.][
  One by one: $0.25 + 0.25 + num(0.04) + num(0.16) + num(0.09) + num(0.01) = num(0.80)$. \
  By machine: $1^2 + (num(-0.6))^2 + (num(-0.4))^2 = num(1.52)$.
]
#ask[Which sum belongs to the cluster-robust standard error? Why do the two sums differ here?][
  The second. Each machine's two terms have the same sign, so its two rows hold less than two rows' evidence.
]

#problem[Write the result][
  A firm looked back over 1,200 checks of 300 machines, with 90 breakdowns. It adjusted for the machines' age.
]
#output(```
feature             odds ratio   naive interval   robust interval
serviced (yes/no)         0.60     0.40 to 0.90      0.33 to 1.09
```)
#ask[Report this in two or three sentences.][
  In 1,200 checks of 300 machines, there were 90 breakdowns. Adjusted for age, serviced machines had 0.60 times the
  odds of a breakdown (cluster-robust 95% interval 0.33 to 1.09). That fits a large benefit or none, and
  servicing was not assigned at random.
]
