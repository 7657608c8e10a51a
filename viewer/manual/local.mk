noinst_PROGRAMS = write-manual
write_manual_SOURCES = \
	viewer/manual/choices.c \
	viewer/manual/completions.c \
	viewer/manual/main.c \
	viewer/manual/man_page.c \
	viewer/manual/manual.h
write_manual_LDADD = $(tine_LDADD)
write_manual_LDFLAGS = $(tine_LDFLAGS)

bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions
fishdir = $(datadir)/fish/vendor_completions.d
nodist_man_MANS = manual/tine.1
nodist_bash_DATA = manual/bash/tine
nodist_zsh_DATA = manual/zsh/_tine
nodist_fish_DATA = manual/fish/tine.fish

written_files = $(nodist_man_MANS) $(nodist_bash_DATA) $(nodist_zsh_DATA) $(nodist_fish_DATA)
CLEANFILES += $(written_files)
check_DATA = $(written_files)
$(written_files): write-manual$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./write-manual$(EXEEXT) $@

install-data-local:
	$(MKDIR_P) '$(DESTDIR)$(docdir)/docs'
	$(INSTALL_DATA) $(srcdir)/README.md $(srcdir)/LICENSE '$(DESTDIR)$(docdir)'
	$(INSTALL_DATA) $(srcdir)/docs/*.* '$(DESTDIR)$(docdir)/docs'

uninstall-local:
	cd '$(DESTDIR)$(docdir)' && rm -rf README.md LICENSE docs
