/** One deployed CoreDNS: its Corefile, the files that it names, and its zones. */
package dev.whydns.coredns.instance;
