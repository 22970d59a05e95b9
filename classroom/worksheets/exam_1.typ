#import "layout/page.typ": *
#show: sheet.with("Practice exam 1", "Lessons 1 to 7")
#exam-rules(60)
#handy(logs: (0.12, 0.27, 0.5, 0.73, 0.88, 4), sigmoids: (-2, -1, 1, 2))

#problem[The model][
  A model gives the probability that a student passes a test. Its score is $z = -4 + x_1 + 0.5 x_2$, where
  $x_1$ counts the practice papers done, and $x_2$ the classes attended.
]
#ask(marks: 3)[A student has done 1 paper and attended 4 classes. Find her score, her probability and her
  predicted class.][
  $z = -4 + 1 + 2 = num(-1)$ #tick, so $p = num(0.27)$ #tick. That is under 0.5, so the class is #num[0] #tick.
]
#beside(plot(
  (0, 6, 1, [papers $x_1$]),
  (0, 10, 2, [classes $x_2$]),
  width: 62mm,
  height: 56mm,
  answer: (
    graph(x => 8 - 2 * x, 0, 4),
    graph(x => 10 - 2 * x, 0, 5, dash: "dashed"),
    note(4.5, 7)[pass],
  ),
))[
  #ask(marks: 3)[Find the decision boundary, draw it, and mark the side that is predicted to pass.][
    $z = 0$ gives $x_2 = num(8) - num(2) x_1$ #tick. The solid line #tick, with passes above it #tick.
  ]
  #ask(marks: 2)[Add, dashed, the line on which $p = 0.73$.][
    There $z = 1$ #tick, so $x_2 = num(10) - 2 x_1$, parallel to the boundary #tick.
  ]
]
#ask(marks: 2)[What score gives a probability of 0.8?][
  The odds are $0.8 / 0.2 = num(4)$ #tick, so $z = log 4 = num(1.39)$ #tick.
]
#ask(marks: 3)[All three weights are doubled. What happens to the boundary, to the number of errors, and
  to the probability of the student in (a)?][
  The boundary stays #tick, and so the errors do #tick. Her score becomes −2, so $p = num(0.12)$ #tick.
]

#pagebreak()
#problem[Cost and gradient][
  Another model has one feature, and the weights $(w_0, w_1) = (-2, 1)$.
]
#task(marks: 4)[Complete the table. #in-ink[A mark for each column: #tick #tick #tick #tick]]
#rows(
  cell: 22mm,
  ("Row", $x$, $y$, $p$, "Log loss", $p - y$, $(p - y) x$),
  ("D", 0, 0, gaps(0.12, 0.13, 0.12, 0)),
  ("E", 1, 1, gaps(0.27, 1.31, -0.73, -0.73)),
  ("F", 2, 0, gaps(0.5, 0.69, 0.5, 1)),
  ("G", 3, 1, gaps(0.73, 0.31, -0.27, -0.81)),
)
#ask(marks: 2)[Find the cost. Is this model better than one with every weight at 0?][
  $J = (0.13 + 1.31 + 0.69 + 0.31) / 4 = num(0.61)$ #tick. Yes: zero weights cost #num[0.69] #tick.
]
#ask(marks: 4)[Find the gradient, and take one step at learning rate 2.][
  The slope along $w_0$ is $num(-0.38) / 4$ #tick. Along $w_1$ it is $num(-0.54) / 4$ #tick. \
  Subtract twice each slope: $w_0 = -2 + num(0.19) = num(-1.81)$ #tick and $w_1 = 1 + num(0.27) = num(1.27)$ #tick.
]
#ask(marks: 3)[For a row with $y = 1$, the log loss is $-log p$. Use the chain rule, and the sigmoid's slope
  $p(1 - p)$, to find its slope along $w_1$.][
  From $p$ to the log loss, the link is $-1 / p$ #tick. From $w_1$ to the score, it is $x$ #tick. \
  The product is $(-1 / p) dot p(1 - p) dot x = (p - 1) x$ #tick.
]
#ask(marks: 2)[Give one reason not to train on the count of errors, and one not to train on squared error.][
  The count is flat and then jumps, so it has no slope to follow #tick. Squared error goes flat where the model is
  confidently wrong (or: it is not convex) #tick.
]

#pagebreak()
#problem[Training][The picture shows the cost in three runs of gradient descent on the same data.]
#beside(plot(
  (0, 20, 5, [step]),
  (0, 1.2, 0.2, [cost]),
  width: 66mm,
  height: 56mm,
  given: (
    graph(t => 0.3 + 0.393 * calc.exp(-t / 45), 0, 20, dash: "dashed"),
    graph(t => 0.3 + 0.393 * calc.exp(-t / 2), 0, 20),
    joined(dash: "dotted", (0, 0.693), ..range(1, 21).map(t => (
      t,
      0.88 + 0.15 * calc.pow(-1, t + 1) + 0.05 * calc.sin(t),
    ))),
    note(18, 0.5)[P], note(18, 0.23)[Q], note(18, 1.12)[R],
  ),
))[
  #ask(marks: 2)[The learning rates were 0.05, 1 and 20. Match them to the runs, with a reason.][
    P has 0.05, Q has 1 and R has 20 #tick. A small rate crawls, and one that is too large bounces #tick.
  ]
  #ask(marks: 2)[Q looks flat. How would you tell whether it has converged?][
    Look at the gradient #tick. Every slope, ignoring its sign, must be under a small tolerance #tick.
  ]
]
#ask(marks: 3)[A feature has mean 30 and standard deviation 5 in the training rows. After standardizing,
  the model is $z = 1 + 2 x_"new"$. Find the score of a new row with $x = 25$, and the weights in the original units.][
  $x_"new" = (25 - 30) / 5 = num(-1)$, so $z = num(-1)$ #tick. \
  The weight is $2 / 5 = num(0.4)$ #tick, and the intercept is $1 - 0.4 dot 30 = num(-11)$ #tick.
]
#ask(marks: 3)[On other data, a run makes no errors, yet its weights keep growing for as long
  as it runs. Name the cause, and explain why descent never finishes.][
  The data is separable #tick. Scaling up the weights moves every probability towards its label, which
  lowers the cost #tick. So the cost has no minimum to reach #tick.
]

#pagebreak()
#problem[Judging a model][A model flags card payments that may be fraud. Here are its test rows.]
#rows(("", "Not flagged", "Flagged"), ("Honest", 920, 30), ("Fraud", 20, 30))
#ask(marks: 3)[Find the accuracy, the precision and the recall.][
  Accuracy: $(920 + 30) / 1000 = num(0.95)$ #tick. Precision: $30 / 60 = num(0.5)$ #tick. Recall: $30 / 50 = num(0.6)$ #tick.
]
#ask(marks: 2)[Why is the accuracy a poor summary here?][
  Fraud is rare, so flagging nothing also has accuracy #num[0.95] #tick, and it catches no fraud at all #tick.
]
#ask(marks: 3)[A missed fraud has the price of 19 false alarms. For a payment with probability $p$, write
  the average price of flagging it and of letting it pass. Find the threshold.][
  Flagging has price $1 - p$ #tick, and letting it pass $19 p$ #tick. \ Flag when $1 - p <= 19 p$, that is, from
  $p = 1 / 20 = num(0.05)$ #tick.
]
#ask(marks: 2)[Two frauds get the probabilities 0.9 and 0.3. Three honest payments get 0.6, 0.3 and 0.1. Find
  the AUC.][
  The first fraud wins 3 pairs. The second wins one and ties one, which makes #num[1.5] #tick. \ The AUC is $num(4.5) / 6 = num(0.75)$ #tick.
]
#ask(marks: 2)[Every probability is now halved. What happens to the AUC? If the model was calibrated, is it still?][
  The order is the same, so the AUC is too #tick. No: fraud is now twice as common as the model says #tick.
]
