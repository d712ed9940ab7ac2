"""The check of a Perl script's output against the port.

There is no parser per layout, because we know what to look for. What is recognised, a centroid by its values
or a gene by its name, shows how the script prints, and whatever else is printed just so is one too. Where
the text can be read in several ways, the one nearest to the port's answer is compared, and all of it counts.

    printout     the text as `numbers` and mentions of genes
    centroids/   which numbers are which centroid
    names/       which names are cluster 1, or have normalised values
    comparing    theirs against one run of ours, giving `findings`
    checking     against the port, then against each variant, giving the `verdict`
"""
