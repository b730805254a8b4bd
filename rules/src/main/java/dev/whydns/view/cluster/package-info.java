/** The cluster's part of the view: its pods, Services, names, policies and ranges, as in effect. */
package dev.whydns.view.cluster;
