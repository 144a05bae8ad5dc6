"""One table of what each feature costs through each interface, and whether the promises about speed hold (Linux).

make bench DATA=folder [ROWS=pattern] [WORK=folder] [SCALE=0.02]

`features` lists the rows, `inputs` makes what they read, `calls` and `interfaces` run them, `costs` measures them,
and `report` and `musts` print the result. It starts real servers with the tests' helpers.
"""
