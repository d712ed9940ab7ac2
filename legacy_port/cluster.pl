#!/usr/bin/env perl
# Ten iterations of k-means from fixed centroids. A reconstruction from the workflow's description.
#
#     perl cluster.pl [--decimals N] [--uncentred] FILE
use strict;
use warnings;
use FindBin;
use Getopt::Long;
use List::Util qw(sum);
use lib $FindBin::Bin;
use Genes qw(read_genes normalized formatted);

GetOptions('decimals=i' => \(my $decimals = 6), 'uncentred' => \my $uncentred) or exit 2;
my (undef, @genes) = read_genes();
$_->{values} = normalized($_->{values}) for @genes;

my @centroids = (
    [0, .5, .5, 0, 0, 0, 0, 0, 0, 0, .5, .5, 0, 0, 0],
    [(.3535, 0) x 7, .3535],
    [(.2582) x 13, .365, 0],
);

for my $iteration (1 .. 10) {
    my @sums;
    for my $gene (@genes) {
        my $nearest = nearest($gene->{values});
        $sums[$nearest][$_] += $gene->{values}[$_] for 0 .. 14;
    }
    print "Iteration $iteration\n";
    for my $cluster (0 .. 2) {
        # An empty cluster keeps its centroid.
        $centroids[$cluster] = normalized($sums[$cluster]) if $sums[$cluster];
        printf "Centroid %d: %s\n", $cluster + 1, join ' ', formatted($centroids[$cluster], $decimals);
    }
}

print "Genes of centroid 1:\n";
print "$_->{name}\n" for grep { nearest($_->{values}) == 0 } @genes;

# A tie goes to the lower centroid.
sub nearest {
    my ($values) = @_;
    my @r = map { correlate($values, $_) } @centroids;
    my $best = 0;
    for my $cluster (1, 2) {
        $best = $cluster if $r[$cluster] > $r[$best];
    }
    return $best;
}

# Pearson's r; with --uncentred, the same without subtracting the means.
sub correlate {
    my ($x, $y) = @_;
    my ($mean_x, $mean_y) = map { $uncentred ? 0 : sum(@$_) / @$_ } $x, $y;
    my ($xy, $xx, $yy) = (0, 0, 0);
    for my $time (0 .. $#$x) {
        my ($dx, $dy) = ($x->[$time] - $mean_x, $y->[$time] - $mean_y);
        $xy += $dx * $dy;
        $xx += $dx * $dx;
        $yy += $dy * $dy;
    }
    return $xy / sqrt($xx * $yy);
}
