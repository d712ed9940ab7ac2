# What normalize.pl and cluster.pl share.
package Genes;
use strict;
use warnings;
use Exporter qw(import);
use List::Util qw(sum);
use Scalar::Util qw(looks_like_number);

our @EXPORT_OK = qw(read_genes normalized formatted);

# The header and the genes of a tab-separated file: a name and 15 values a line.
# A header is optional, and starts with "gene", "name", "orf", "id" or nothing.
sub read_genes {
    my $header = join "\t", 'gene', map { 10 * $_ } 0 .. 14;
    my @genes;
    while (my $line = <<>>) {
        $line =~ s/\r?\n\z//;
        next if $line !~ /\S/;
        my ($name, @values) = split /\t/, $line, -1;
        if (!@genes && $name =~ /\A(gene|name|orf|id|)\z/i) {
            $header = $line;
            next;
        }
        die "Line $. (gene $name) does not have 15 numbers.\n"
            if @values != 15 || grep { !looks_like_number($_) } @values;
        push @genes, { name => $name, values => \@values };
    }
    return $header, @genes;
}

sub normalized {
    my ($values) = @_;
    my $norm = sqrt sum map { $_ * $_ } @$values;
    return [map { $_ / $norm } @$values];
}

# Without $decimals, the 15 significant digits of print.
sub formatted {
    my ($values, $decimals) = @_;
    return map { defined $decimals ? sprintf('%.*f', $decimals, $_) : $_ } @$values;
}

1;
