// Package realapps holds the checks of flows on the Django admin and on Gitea, behind the build tag "apps".
package realapps
