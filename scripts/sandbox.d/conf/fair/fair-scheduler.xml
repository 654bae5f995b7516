<allocations>
  <queueMaxAMShareDefault>0.3</queueMaxAMShareDefault>
  <!-- The stock policy names a queue after the user, and refuses the user root. -->
  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
    <rule name="default"/>
  </queuePlacementPolicy>
  <queue name="default"/>
</allocations>
