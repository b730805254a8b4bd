/** Reads nftables files and the listings of {@code nft}. */
package dev.whydns.parsers.nftables;
