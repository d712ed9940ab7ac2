"""The check of a Perl script's output against the port.

There is no parser per layout, because we know what to look for. What is recognised, a centroid by its values
or a gene by its name, shows how the script prints, and whatever else is printed just so is one too. Where
the text can be read in several ways, the one nearest to the port's answer is compared, and all of it counts.

    checking     compares with the port, then with each variant, and gives the `verdict`
    comparing    compares with one run, and gives `findings`
    printout     takes the text apart, by its `numbers` and its `wording`
    centroids/   finds the `vectors` of 15 values, then their `iterations`
    names/       finds `mentions` of genes and `strangers` among them, their `lists`, then the `members`
"""
