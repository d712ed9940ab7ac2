#!/usr/bin/env perl
# Divides each gene by its norm. A reconstruction from the workflow's description.
#
#     perl normalize.pl [--decimals N] FILE
use strict;
use warnings;
use FindBin;
use Getopt::Long;
use lib $FindBin::Bin;
use Genes qw(read_genes normalized formatted);

GetOptions('decimals=i' => \my $decimals) or exit 2;
my ($header, @genes) = read_genes();

print "$header\n";
for my $gene (@genes) {
    print join("\t", $gene->{name}, formatted(normalized($gene->{values}), $decimals)), "\n";
}
