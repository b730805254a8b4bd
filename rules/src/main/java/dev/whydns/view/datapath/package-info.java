/**
 * The datapath's part of the view: the kernels that the input shows, and the queries they carry.
 */
package dev.whydns.view.datapath;
