<?xml version="1.0" encoding="UTF-8"?>
<!-- No pattern here matches every JSON, text or compressed file. A signature needs priority 80 to
     overrule the name *.json, so each of those asks for something that other JSON does not have. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-firefox-profile+json">
    <comment>Firefox profile</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <magic priority="80">
      <match type="string" offset="0:64" value='"meta"'>
        <match type="string" offset="0:4000" value='"preprocessedProfileVersion"'/>
        <match type="string" offset="0:4000" value='"stackwalk"'/>
        <match type="string" offset="0:4000" value='"interval"'>
          <match type="string" offset="0:4000" value='"processType"'/>
          <match type="string" offset="0:4000" value='"markerSchema"'/>
        </match>
        <match type="string" offset="0:96" value='"categories"'>
          <match type="string" offset="0:256" value='"subcategories"'>
            <match type="string" offset="0:256" value='"color"'/>
          </match>
        </match>
      </match>
      <match type="string" offset="0:16" value='"libs"'>
        <match type="string" offset="0:4000" value='"breakpadId"'/>
        <match type="string" offset="0:4000" value='"stackwalk"'/>
      </match>
    </magic>
  </mime-type>

  <mime-type type="application/x-firefox-profile-slabs">
    <comment>Firefox profile in JsonSlabs</comment>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.jslb"/>
    <magic priority="80">
      <match type="string" offset="0" value="\334\337JSLB"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-trace-events+json">
    <comment>Chrome trace</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <magic priority="80">
      <match type="string" offset="0:4000" value='"traceEvents"'/>
      <match type="string" offset="0:4" value="[">
        <match type="string" offset="0:512" value='"ph"'>
          <match type="string" offset="0:512" value='"pid"'>
            <match type="string" offset="0:512" value='"tid"'/>
            <match type="string" offset="0:512" value='"ts"'/>
          </match>
        </match>
      </match>
    </magic>
  </mime-type>

  <mime-type type="application/x-cpuprofile+json">
    <comment>JavaScript CPU profile</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.cpuprofile"/>
    <magic priority="80">
      <match type="string" offset="0:16" value='"nodes"'>
        <match type="string" offset="0:128" value='"callFrame"'/>
      </match>
    </magic>
  </mime-type>

  <mime-type type="application/x-heapprofile+json">
    <comment>JavaScript allocation profile</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.heapprofile"/>
    <magic priority="80">
      <match type="string" offset="0:16" value='"head"'>
        <match type="string" offset="0:128" value='"callFrame"'/>
      </match>
    </magic>
  </mime-type>

  <mime-type type="application/x-speedscope+json">
    <comment>speedscope profile</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.speedscope.json"/>
    <magic priority="81">
      <match type="string" offset="0:256" value='"https://www.speedscope.app/file-format-schema.json"'/>
    </magic>
  </mime-type>

  <mime-type type="application/x-dhat+json">
    <comment>DHAT allocation profile</comment>
    <sub-class-of type="application/json"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="dhat.out.*"/>
    <magic priority="80">
      <match type="string" offset="0:16" value='"dhatFileVersion"'/>
    </magic>
  </mime-type>

  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="perf.data"/>
    <glob pattern="perf.data.old"/>
    <glob pattern="*.perf.data"/>
    <magic priority="80">
      <match type="string" offset="0" value="PERFILE2"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-simpleperf">
    <comment>simpleperf report</comment>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <magic priority="80">
      <match type="string" offset="0" value="SIMPLEPERF\001\000"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-pprof">
    <comment>pprof profile</comment>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.pprof"/>
    <glob pattern="cpu.prof"/>
    <glob pattern="mem.prof"/>
    <magic priority="40">
      <match type="string" offset="0" value="\012\004\010\001\020\002\012\004\010\003\020"/>
    </magic>
  </mime-type>

  <mime-type type="application/x-heaptrack">
    <comment>heaptrack recording</comment>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <magic priority="50">
      <match type="string" offset="0" value="v 1">
        <match type="string" offset="8:11" value="\nX "/>
      </match>
    </magic>
  </mime-type>

  <mime-type type="text/x-perf-script">
    <comment>perf script output</comment>
    <sub-class-of type="text/plain"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.perf"/>
    <glob pattern="*.perf.txt"/>
    <magic priority="50">
      <match type="string" offset="0" value="# ========\n# captured on"/>
      <match type="string" offset="8:96" value=" cpu-clock:"/>
      <match type="string" offset="8:96" value=" task-clock:"/>
      <match type="string" offset="8:96" value=" cycles:">
        <match type="string" offset="16:128" value="\n\t"/>
      </match>
    </magic>
  </mime-type>

  <mime-type type="text/x-folded-stacks">
    <comment>Folded stacks</comment>
    <sub-class-of type="text/plain"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.folded"/>
    <glob pattern="*.collapsed"/>
  </mime-type>

  <mime-type type="application/x-profile+gzip">
    <comment>Profile (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.cpuprofile.gz" weight="60"/>
    <glob pattern="*.heapprofile.gz" weight="60"/>
    <glob pattern="*.speedscope.json.gz" weight="60"/>
    <glob pattern="*.jslb.gz" weight="60"/>
    <glob pattern="*.folded.gz" weight="60"/>
    <glob pattern="*.collapsed.gz" weight="60"/>
    <glob pattern="*.perf.gz" weight="60"/>
    <glob pattern="*.perf.txt.gz" weight="60"/>
    <glob pattern="*perf.data.gz" weight="60"/>
    <glob pattern="*profile.json.gz" weight="60"/>
    <glob pattern="*trace.json.gz" weight="60"/>
    <glob pattern="*tracing.json.gz" weight="60"/>
    <glob pattern="Trace-*.json.gz" weight="60"/>
    <glob pattern="*heaptrack.gz" weight="60"/>
    <glob pattern="heaptrack.*.gz" weight="60"/>
    <glob pattern="*dhat.json.gz" weight="60"/>
    <glob pattern="*.pb.gz" weight="60"/>
    <glob pattern="*.pprof.gz" weight="60"/>
  </mime-type>

  <mime-type type="application/x-profile+zstd">
    <comment>Profile (Zstandard-compressed)</comment>
    <sub-class-of type="application/zstd"/>
    <generic-icon name="dev.backdraft.Backdraft"/>
    <glob pattern="*.cpuprofile.zst" weight="60"/>
    <glob pattern="*.heapprofile.zst" weight="60"/>
    <glob pattern="*.speedscope.json.zst" weight="60"/>
    <glob pattern="*.jslb.zst" weight="60"/>
    <glob pattern="*.folded.zst" weight="60"/>
    <glob pattern="*.collapsed.zst" weight="60"/>
    <glob pattern="*.perf.zst" weight="60"/>
    <glob pattern="*.perf.txt.zst" weight="60"/>
    <glob pattern="*perf.data.zst" weight="60"/>
    <glob pattern="*profile.json.zst" weight="60"/>
    <glob pattern="*trace.json.zst" weight="60"/>
    <glob pattern="*tracing.json.zst" weight="60"/>
    <glob pattern="Trace-*.json.zst" weight="60"/>
    <glob pattern="*heaptrack.zst" weight="60"/>
    <glob pattern="heaptrack.*.zst" weight="60"/>
    <glob pattern="*dhat.json.zst" weight="60"/>
  </mime-type>
</mime-info>
